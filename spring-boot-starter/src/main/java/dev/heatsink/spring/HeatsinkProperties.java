package dev.heatsink.spring;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code heatsink}.
 *
 * @param uri Seed nodes, as in heatsink://host:6380,other:6380. Setting it turns Heatsink on.
 * @param username User of the origin to log in as.
 * @param password Password of that user, in place of any in the URI.
 * @param timeout How long a node may take to connect or to answer; 3 s if not set.
 * @param nearCacheSize Bound on what all caches keep in this process; 32 MB if not set.
 * @param followRing Whether to connect to every node or only to the seeds; true unless with TLS.
 * @param waitForNode Whether the application fails to start if no node answers.
 * @param cache Settings of all caches.
 * @param caches Settings of single caches, by name.
 */
@ConfigurationProperties("heatsink")
record HeatsinkProperties(
    @Nullable String uri,
    @DefaultValue("") String username,
    @Nullable String password,
    @Nullable Duration timeout,
    @Nullable DataSize nearCacheSize,
    @Nullable Boolean followRing,
    boolean waitForNode,
    @DefaultValue Settings cache,
    @DefaultValue Map<String, Settings> caches) {

  /**
   * The settings of a cache.
   *
   * @param ttl How long an entry lives after it is stored. Zero means for ever.
   * @param maxStaleness How old a read may be. Above zero, hot keys live in this process.
   */
  record Settings(@Nullable Duration ttl, @Nullable Duration maxStaleness) {}

  /** Returns a cache's own setting, or else that of all caches. */
  Optional<Duration> setting(String name, Function<Settings, @Nullable Duration> setting) {
    return Stream.of(caches.getOrDefault(name, cache), cache)
        .flatMap(settings -> Stream.ofNullable(setting.apply(settings)))
        .findFirst();
  }

  /** Leaves out the URI and the password. */
  @Override
  public String toString() {
    return "HeatsinkProperties[cache=" + cache + ", caches=" + caches + "]";
  }
}
