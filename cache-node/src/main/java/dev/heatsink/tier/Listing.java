package dev.heatsink.tier;

import static dev.heatsink.core.link.Checks.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heatsink.core.link.Address;
import dev.heatsink.tier.placement.Member;
import io.lettuce.core.codec.Base16;
import io.netty.util.NetUtil;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A node as the directory lists it. Its text is checked, since it goes into replies and logs.
 *
 * @param id 40 hex digits that follow from the address, so that a restarted node keeps its place
 * @param run tells one process at this address from another
 * @param clusterPort 0 if it has none
 * @param admin where its admin port listens; null if it has not said, or if a node that knows no
 *     such field has just rewritten the directory
 */
public record Listing(
    String id,
    String run,
    String host,
    int port,
    int clusterPort,
    String zone,
    int weight,
    boolean draining,
    @Nullable Address admin) {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{40}");
  private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");
  private static final Pattern HOST =
      Pattern.compile("[\\w.-]{1,253}|(?=.*:.*:)[\\p{XDigit}:.]{2,45}");
  private static final int MAX_WEIGHT = 1000;

  public Listing {
    require(ID.matcher(id).matches(), "an id must have 40 hex digits");
    checkName(run);
    checkHost(host);
    require(port > 0 && port <= 65535, "a port must be from 1 to 65535");
    require(clusterPort >= 0 && clusterPort <= 65535, "a cluster port must be from 0 to 65535");
    if (!zone.isEmpty()) {
      checkName(zone);
    }
    checkWeight(weight);
    if (admin != null) {
      checkHost(admin.host());
      require(admin.port() > 0 && admin.port() <= 65535, "an admin port must be from 1 to 65535");
    }
  }

  /** Describes a node that has just started. */
  public static Listing of(String host, int port, int clusterPort, String zone, int weight) {
    String id = Base16.digest((host + ":" + port).getBytes(US_ASCII));
    return new Listing(
        id, UUID.randomUUID().toString(), host, port, clusterPort, zone, weight, false, null);
  }

  /** Returns the name of a tier or a zone, or throws {@link IllegalArgumentException}. */
  public static String checkName(String name) {
    require(
        NAME.matcher(name).matches(),
        "a name must have 1 to 64 letters, digits, dots, dashes or underscores");
    return name;
  }

  /** Returns a host's name or address, or throws {@link IllegalArgumentException}. */
  public static String checkHost(String host) {
    require(HOST.matcher(host).matches(), "a host must be a name or an IP address, without a port");
    return host;
  }

  /** Returns a weight, or throws {@link IllegalArgumentException}. */
  public static int checkWeight(int weight) {
    require(
        weight >= 1 && weight <= MAX_WEIGHT,
        "a weight must be from 1 to " + MAX_WEIGHT + ", not " + weight);
    return weight;
  }

  public String address() {
    return addressAt(port);
  }

  /** Returns the host with one of its ports. */
  public String addressAt(int port) {
    return NetUtil.toSocketAddressString(host, port);
  }

  /** Returns whether an operator could mean this node: by an address, or the start of its id. */
  boolean answersTo(String name) {
    return name.equals(address())
        || (clusterPort != 0 && name.equals(addressAt(clusterPort)))
        || (name.length() >= 4 && id.startsWith(name));
  }

  Listing asDraining() {
    return new Listing(id, run, host, port, clusterPort, zone, weight, true, admin);
  }

  Listing withAdmin(@Nullable Address address) {
    return new Listing(id, run, host, port, clusterPort, zone, weight, draining, address);
  }

  /** Returns whether the two differ at most in the admin address, which older nodes drop. */
  boolean matches(Listing other) {
    return equals(other.withAdmin(admin));
  }

  Member asMember() {
    return new Member(id, draining ? 0 : weight, zone);
  }
}
