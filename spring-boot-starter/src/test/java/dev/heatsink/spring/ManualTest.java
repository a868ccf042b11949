package dev.heatsink.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.manual.Example;
import dev.heatsink.testkit.manual.Example.Language;
import dev.heatsink.testkit.manual.Manual;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.xml.sax.InputSource;

/** Holds the manual's examples for Spring Boot to the starter. */
class ManualTest {
  @ParameterizedTest
  @MethodSource
  void eachPropertyBinds(Example example) throws IOException {
    Properties text = new Properties();
    text.load(new StringReader(example.text()));
    assertThat(text.stringPropertyNames()).allMatch(name -> name.startsWith("heatsink."));
    HeatsinkProperties properties =
        new Binder(new MapConfigurationPropertySource(text))
            .bindOrCreate(
                "heatsink",
                Bindable.of(HeatsinkProperties.class),
                new NoUnboundElementsBindHandler(BindHandler.DEFAULT));
    assertThat(properties.uri()).startsWith("heatsink://");
  }

  static List<Example> eachPropertyBinds() {
    return Manual.examples(Language.PROPERTIES);
  }

  @ParameterizedTest
  @MethodSource
  void theDependencyIsThisModule(Example example) throws Exception {
    String pom = Files.readString(Path.of("pom.xml"));
    assertThat(select(example.text(), "/dependency/artifactId"))
        .isEqualTo(select(pom, "/*/*[local-name()='artifactId']"));
    for (String part : List.of("groupId", "version")) {
      assertThat(select(example.text(), "/dependency/" + part))
          .isEqualTo(select(pom, "/*/*[local-name()='parent']/*[local-name()='" + part + "']"));
    }
  }

  static List<Example> theDependencyIsThisModule() {
    return Manual.examples(Language.XML);
  }

  private static String select(String xml, String path) throws XPathExpressionException {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(path, new InputSource(new StringReader(xml)));
  }
}
