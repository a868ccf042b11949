package dev.heatsink;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final List<String> LAYERS =
      Stream.of(
              "node",
              "admin",
              "move",
              "embedded",
              "session",
              "salt",
              "tier",
              "tier.placement",
              "rules",
              "heat",
              "steer",
              "limit",
              "origin",
              "command",
              "server",
              "core.copy",
              "core.combine",
              "core.route",
              "core.link",
              "core.resp",
              "sketch")
          .map(name -> "dev.heatsink." + name)
          .toList();

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("dev.heatsink");

  @Test
  void aPackageUsesOnlyThoseAfterIt() {
    assertThat(CLASSES.stream().map(JavaClass::getPackageName)).hasSameElementsAs(LAYERS);
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(layer))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(LAYERS.subList(0, layer).toArray(String[]::new))
          .check(CLASSES);
    }
  }

  @Test
  void oneClassUsesTheInternalsOfVertx() {
    noClasses()
        .that()
        .doNotHaveSimpleName("RespServer")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx.core.internal..", "io.vertx.core.impl..")
        .check(CLASSES);
  }
}
