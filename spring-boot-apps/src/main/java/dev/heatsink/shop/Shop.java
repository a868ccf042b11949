package dev.heatsink.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** An application that knows nothing of Heatsink. Its main method prints a cached greeting. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(Catalogue.class)
public class Shop {
  public static void main(String[] args) {
    try (var context = SpringApplication.run(Shop.class, args)) {
      System.out.println(context.getBean(Catalogue.class).greet("Ada", 1));
    }
  }
}
