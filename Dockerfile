FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
# Naming the target keeps the static linking away from the procedural macros.
RUN target=$(rustc --print host-tuple) \
 && RUSTFLAGS='-C target-feature=+crt-static' cargo build --release --locked --target "$target" \
 && cp "target/$target/release/framekiln" /framekiln

FROM scratch
COPY --from=build /framekiln /framekiln
USER 65532:65532
ENV FRAMEKILN_ADDRESS=0.0.0.0:8080 FRAMEKILN_LOG=json
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=2s CMD ["/framekiln", "healthcheck"]
ENTRYPOINT ["/framekiln"]
