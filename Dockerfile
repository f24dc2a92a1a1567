FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package trainyard

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/release/trainyard /
# Without a fixed threshold, glibc keeps the memory that large objects once took.
ENV MALLOC_MMAP_THRESHOLD_=131072
# The user is numeric, or the kubelet cannot tell that it is not root.
USER 65532:65532
ENTRYPOINT ["/trainyard"]
CMD ["run"]
