package dev.heatsink.core.copy;

import dev.heatsink.core.resp.Key;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The tenants' quotas on one loop. A copy counts against its prefix's and against its user's. */
public record Quotas(Prefixes<Quota> byPrefix, Map<String, Quota> byUser) {
  static final Quotas NONE = new Quotas(Prefixes.ofText(Map.of()), Map.of());

  List<Quota> of(Key key, String user) {
    Quota ofPrefix = byPrefix.find(key);
    Quota ofUser = byUser.get(user);
    return ofPrefix == null && ofUser == null
        ? List.of()
        : Stream.of(ofPrefix, ofUser).filter(Objects::nonNull).toList();
  }
}
