# The image for the Termination Competition. From the root of a checkout:
#   docker build --platform linux/amd64 --file competition/Dockerfile --tag nestrel .
FROM rust:1.95-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends cmake python3-pip
COPY . /source
RUN cmake -S /source -B /build && cmake --build /build && cmake --install /build --prefix /prefix

# The platform runs it as any user and from any folder, so all that it needs is under /usr/local.
FROM debian:bookworm-slim
COPY --from=build /prefix /usr/local
COPY --chmod=755 competition/solver /usr/local/bin/solver
RUN solver --name
