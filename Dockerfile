# The OAEI web interface, with the models inside. oaei-wrapper/build-docker builds and packs it.
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
# The dependencies get a layer of their own, which a change to relata leaves alone.
COPY Cargo.toml Cargo.lock ./
RUN mkdir src && echo "//! Empty." > src/lib.rs && cargo build --release --locked --lib
COPY models models
COPY src src
RUN touch src/lib.rs && cargo build --release --locked --bin relata
ARG HF_ENDPOINT
RUN HF_HOME=/opt/relata target/release/relata model fetch && chmod -R a+rX /opt/relata
COPY LICENSE NOTICE ./
COPY oaei-wrapper/write-notices oaei-wrapper/
RUN oaei-wrapper/write-notices /opt/relata/licences && chmod -R a+rX /opt/relata/licences

FROM ${RUNTIME_IMAGE}
COPY --from=build /opt/relata /opt/relata
COPY --from=build /build/target/release/relata /usr/local/bin/relata
ENV HF_HOME=/opt/relata HF_HUB_OFFLINE=1 RELATA_HOST=0.0.0.0
USER 65534:65534
EXPOSE 8080
ENTRYPOINT ["relata"]
CMD ["serve"]
