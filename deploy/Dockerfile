# Build from the project's root: docker build -f deploy/Dockerfile -t cairn:dev .
FROM golang:1.26-alpine AS build
RUN apk add --no-cache make
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY Makefile ./
COPY client client
COPY cmd cmd
COPY internal internal
COPY migrations migrations
COPY model model
ARG VERSION=dev
RUN make install PREFIX=/out VERSION=$VERSION

# The programs are static. Alpine is here for its CA certificates, and for the wget of health checks.
FROM alpine:3.22
# cairn backup and cairn restore run its pg_dump and pg_restore.
RUN apk add --no-cache postgresql17-client
COPY --from=build /out/bin/ /usr/local/bin/
USER 65532:65532
EXPOSE 8080
CMD ["cairn-api", "--listen=:8080"]
