package dev.heatsink.origin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.route.HashSlot;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Redis Cluster as one of its members describes it. It is immutable.
 *
 * @param owners for each slot, its primary, or null
 * @param primaries those with slots, by their lowest
 * @param members all of them, under each address that a redirection may give
 * @param suspects those that seem to have failed
 */
public record ClusterMap(
    List<@Nullable Address> owners,
    List<Address> primaries,
    Map<Address, Address> members,
    Set<Address> suspects) {
  private static final int ENDPOINT = 1;
  private static final int FLAGS = 2;
  private static final int FIRST_RANGE = 8;

  /**
   * Reads the reply of {@code asked} to CLUSTER NODES.
   *
   * @param someHost any host in its CLUSTER SLOTS, which shows whether it prefers names to IPs
   */
  static ClusterMap parse(String nodes, Address asked, String someHost) {
    try {
      return read(nodes, asked, someHost);
    } catch (IndexOutOfBoundsException | IllegalArgumentException malformed) {
      throw new IllegalArgumentException(asked + " gave a malformed reply to CLUSTER NODES");
    }
  }

  private static ClusterMap read(String nodes, Address asked, String someHost) {
    boolean prefersNames = !someHost.isEmpty() && nodes.contains("," + someHost);
    @Nullable Address[] owners = new Address[HashSlot.COUNT];
    Map<Address, Address> members = new HashMap<>();
    Set<Address> suspects = new HashSet<>();
    for (String line : nodes.lines().toList()) {
      String[] fields = line.split(" ", -1);
      if (fields[FLAGS].contains("noaddr") || fields[FLAGS].contains("handshake")) {
        continue;
      }
      String[] endpoint = fields[ENDPOINT].split("[@,]", -1); // ip:port@bus[,hostname]
      Address byIp = Address.parse(endpoint[0], asked.host());
      boolean named = prefersNames && endpoint.length > 2 && !endpoint[2].isEmpty();
      Address member = named ? new Address(endpoint[2], byIp.port()) : byIp;
      members.put(byIp, member);
      members.put(member, member);
      if (fields[FLAGS].matches("(.*,)?fail\\??(,.*)?")) {
        suspects.add(member);
      }
      for (int i = FIRST_RANGE; i < fields.length && !fields[i].startsWith("["); i++) {
        String[] range = fields[i].split("-", -1);
        int last = Integer.parseInt(range[range.length - 1]);
        Arrays.fill(owners, Integer.parseInt(range[0]), last + 1, member);
      }
    }
    List<@Nullable Address> bySlot = Collections.unmodifiableList(Arrays.asList(owners));
    List<Address> primaries = bySlot.stream().filter(Objects::nonNull).distinct().toList();
    return new ClusterMap(bySlot, primaries, Map.copyOf(members), Set.copyOf(suspects));
  }

  @Nullable Address owner(int slot) {
    return owners.get(slot);
  }

  /** Returns whether its source is in touch with most primaries, and so would hear of changes. */
  boolean isFromMajority() {
    return 2 * primaries.stream().filter(suspects::contains).count() < primaries.size();
  }

  /** Returns hash tags for a primary's first and last slot: a resharding begins at one end. */
  List<String> tagsOn(Address primary) {
    return owners.contains(primary)
        ? Stream.of(owners.indexOf(primary), owners.lastIndexOf(primary))
            .map(HashSlot::tagFor)
            .toList()
        : List.of("");
  }
}
