# docker build --file deploy/Dockerfile --tag inquest .
FROM rust:1.95-trixie AS build
RUN apt-get update && apt-get install -y --no-install-recommends clang llvm \
    && rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN INQUEST_NO_DOWNLOAD=1 cargo install --locked --path . --root /out

FROM debian:trixie-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data inquest \
    && install -d -o inquest -g inquest /data /code \
    # Mounted repositories belong to another user, and Inquest runs nothing that their settings name.
    && git config --system safe.directory '*'
COPY --from=build /out/bin/inquest /usr/local/bin/
USER 10001
ENV HOME=/data INQUEST_HOME=/data INQUEST_LISTEN=0.0.0.0:8000 INQUEST_ROOTS=/code
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["inquest"]
CMD ["serve"]
