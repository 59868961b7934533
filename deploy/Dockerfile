# From a checkout or an unpacked release:  docker build -f deploy/Dockerfile -t sluice:0.1.0 .
FROM maven:3.9-eclipse-temurin-17 AS build
COPY . /src
WORKDIR /src
RUN if [ -f pom.xml ]; then scripts/sluice --version && cd target/release; fi \
    && mkdir /release && cp -R bin lib LICENSE /release

FROM eclipse-temurin:17-jre
COPY --from=build /release /opt/sluice
ENV PATH=/opt/sluice/bin:$PATH \
    SLUICE_GATEWAY_LISTEN=0.0.0.0:8080 \
    SLUICE_ADMIN_LISTEN=0.0.0.0:8081 \
    SLUICE_OPS_LISTEN=0.0.0.0:9090 \
    SLUICE_LOG_FORMAT=json
USER 10001:10001
EXPOSE 8080 8081 9090
ENTRYPOINT ["sluice"]
CMD ["serve"]
