package dev.heatsink.shop;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Cached methods whose bodies the caller supplies, so that a test sees whether they ran. */
@Service
@CacheConfig(cacheNames = "products")
class Catalogue {
  @Cacheable(key = "#p0")
  public @Nullable Product find(Object id, Supplier<Product> database) {
    return database.get();
  }

  @Cacheable(key = "#p0", sync = true)
  public @Nullable Product findOnce(String id, Callable<Product> database) throws Exception {
    return database.call();
  }

  @Cacheable(key = "#p0")
  public CompletableFuture<Product> findLater(
      String id, Supplier<CompletableFuture<Product>> database) {
    return database.get();
  }

  @Cacheable(key = "#p0", sync = true)
  public CompletableFuture<Product> findOnceLater(
      String id, Supplier<CompletableFuture<Product>> database) {
    return database.get();
  }

  @Cacheable(cacheNames = "bestsellers", key = "#p0")
  public Product bestseller(String id, Supplier<Product> database) {
    return database.get();
  }

  @Cacheable("greetings")
  public String greet(String name, int visits) {
    return "Hello, " + name + ", from " + ProcessHandle.current().pid();
  }

  @CachePut(key = "#p0.id()")
  public Product save(Product product) {
    return product;
  }

  @CacheEvict
  public void remove(String id) {}

  @CacheEvict(allEntries = true)
  public void removeAll() {}
}
