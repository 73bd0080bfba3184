# Untested: no Docker engine was at hand. It packs the archive that scripts/check-install tests.
FROM maven:3-eclipse-temurin-25 AS build
COPY . /source
RUN mvn --batch-mode --quiet --file /source/pom.xml --projects qdag-cli --also-make -Dmaven.test.skip package \
 && mkdir /opt/qdag \
 && tar -xzf /source/qdag-cli/target/qdag-*.tar.gz -C /opt/qdag --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=build /opt/qdag /opt/qdag
RUN useradd --create-home qdag && install -d -o qdag /project
USER qdag
WORKDIR /project
ENV JAVA_OPTS=-XX:MaxRAMPercentage=60
EXPOSE 8080
ENTRYPOINT ["/opt/qdag/bin/qdag"]
CMD ["serve", "--host", "0.0.0.0"]
