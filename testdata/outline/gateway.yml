# Routes requests to the services.

spring:
  application:
    name: "gateway # one"
  cloud:
    gateway:
      routes:
      - id: vets
        uri: lb://vets
      - id: visits
        uri: lb://visits
      banner: |
        fake: key
          more: text
{{- if .Values.debug }}
debug: true # for now
{{- end }}
---
"server": &server
  port: 8080
