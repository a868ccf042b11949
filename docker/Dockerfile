# From the repository's root: docker build -f docker/Dockerfile -t heatsink .
FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -ntp -Dmaven.test.skip -pl cli -am package

FROM eclipse-temurin:25-jdk AS assemble
COPY --from=build /source/cli/target/heatsink-*.tar.gz /heatsink.tar.gz
COPY docker/image /image
RUN /image/assemble /heatsink.tar.gz /heatsink

# Not Alpine: Netty's epoll library is built for glibc.
FROM debian:13-slim
COPY --from=assemble /heatsink /heatsink
ENV JAVA_HOME=/heatsink/java
ENV PATH=/heatsink/bin:/usr/bin:/bin
ENV JAVA_OPTS="-XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError"
ENV HEATSINK_BIND=0.0.0.0
ENV HEATSINK_ADMIN_BIND=0.0.0.0
USER 10001:10001
EXPOSE 6380 8380
HEALTHCHECK --interval=5s --timeout=3s --start-period=20s CMD ["is-ready"]
ENTRYPOINT ["heatsink"]
CMD ["node"]
