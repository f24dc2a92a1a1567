# shellcheck shell=bash
# The part of install.sh that makes the layers of the two MPI images, with what docs/runtimes.md asks of one.

mpi_layers() {
  mpi_layer "$1" mpi4 "$OLDER_MPI_PACKAGE"
  mpi_layer "$1" mpi5 "$MPI_PACKAGE"
}

# mpi_layer DIRECTORY NAME OPEN_MPI_PACKAGE
mpi_layer() {
  local root=$1/root home
  mkdir -p "$root"/{etc,usr/sbin,var/empty}
  conda_env "$root/opt/mpi" --relocate-prefix /opt/mpi "$3" "${MPI_IMAGE_PACKAGES[@]}"
  printf '%s\n' 'Port 2222' 'StrictHostKeyChecking no' 'UserKnownHostsFile /dev/null' 'LogLevel ERROR' \
    >"$root/opt/mpi/etc/ssh_config"
  ln -s /opt/mpi/bin/sshd "$root/usr/sbin/"
  printf '%s\n' 'root:*:0:0::/root:/bin/sh' 'sshd:*:100:100::/:/bin/false' 'mpiuser:*:1000:1000::/home/mpiuser:/bin/sh' \
    >"$root/etc/passwd"
  for home in /root /home/mpiuser; do
    mkdir -p "$root$home"
    printf '%s\n' 'Port 2222' "HostKey $home/.ssh/id_rsa" 'PidFile none' 'StrictModes no' >"$root$home/.sshd_config"
  done
  cp "$root/root/.sshd_config" "$root/opt/mpi/etc/sshd_config"
  chown -R 1000:1000 "$root/home/mpiuser"
  tar -C "$root" -cf "$1/$2.tar" .
  rm -r "$root"
}
