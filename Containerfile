FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /handfast ./cmd/handfast \
    && mkdir -p /out/var/lib/handfast /out/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /handfast /
COPY --from=build --chown=65532:65532 /out/ /
USER 65532:65532
VOLUME /var/lib/handfast
EXPOSE 8080
ENTRYPOINT ["/handfast"]
# Mount the folder that `handfast init` wrote at /etc/handfast, with base_url set.
CMD ["serve", "--config", "/etc/handfast/handfast.yaml", "--data", "/var/lib/handfast", "--listen", "0.0.0.0:8080"]
