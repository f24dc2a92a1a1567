# shellcheck shell=sh
# Runs the Python program in $0 for the home in $1. An image with no Python on its PATH gets plainer links.
for python in python3 python; do
  "$python" -c "$0" "$1" 2>/dev/null && exit
done
if [ ~ = / ]; then
  mkdir -p "$1"
elif [ ! -e "$1" ] && [ -w ~ ]; then
  ln -s ~ "$1"
elif [ ! -L "$1" ]; then
  mkdir -p "$1" && cp -Rs ~/. "$1"
fi
true
