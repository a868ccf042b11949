package dev.heatsink.shop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.netty.util.Version;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringBootVersion;

class ClassPathTest {
  private static final String BARE_SPRING =
      "spring-(boot|boot-autoconfigure|core|jcl|beans|context|aop|expression)-\\d.*";

  @Test
  void librariesHaveTheVersionsThatBootManages() {
    assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("managed.boot"));
    assertThat(RedisClient.class.getProtectionDomain().getCodeSource().getLocation().getPath())
        .endsWith("lettuce-core-" + System.getProperty("managed.lettuce") + ".jar");
    assertThat(Version.identify().values())
        .extracting(Version::artifactVersion)
        .containsOnly(System.getProperty("managed.netty"));
    assertThat(jars()).noneMatch(jar -> name(jar).startsWith("vertx"));
  }

  @Test
  void onePropertyIsEnoughWithoutActuatorJacksonOrSpringData(@TempDir Path directory)
      throws Exception {
    String classPath = jars().filter(ClassPathTest::isBare).collect(joining(File.pathSeparator));
    Path log = directory.resolve("log");

    Process shop = Tier.java(log, "-cp", classPath, Shop.class.getName(), "--" + Tier.URI);

    assertThat(shop.waitFor()).as(Files.readString(log)).isZero();
    assertThat(Tier.redis("GET", "greetings::SimpleKey [Ada, 1]"))
        .contains("Hello, Ada, from " + shop.pid());
  }

  private static boolean isBare(String jar) {
    return name(jar).matches(BARE_SPRING) || !name(jar).matches("(spring|tomcat|jackson)-.*");
  }

  private static Stream<String> jars() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator));
  }

  private static String name(String jar) {
    return new File(jar).getName();
  }
}
