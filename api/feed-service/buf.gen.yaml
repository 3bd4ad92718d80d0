version: v2
plugins:
  - local: protoc-gen-es
    out: api/feed-service
    opt: target=ts
