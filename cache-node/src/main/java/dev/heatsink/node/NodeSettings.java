package dev.heatsink.node;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.limit.Limits;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.server.Seats;
import dev.heatsink.steer.Mode;
import dev.heatsink.steer.Steering;
import dev.heatsink.tier.Listing;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a {@link Node} is set up. It is immutable. */
public final class NodeSettings {
  /** The origin that runs inside the node. */
  public static final String EMBEDDED = "embedded";

  private static final Duration LONGEST = Duration.ofDays(1);
  private static final long MAX_HEAP = Runtime.getRuntime().maxMemory();

  /** Null for the embedded origin. */
  final @Nullable OriginUri origin;

  /** The further origins, by name. */
  final Map<String, OriginUri> origins;

  final String bind;
  final int port;
  final String adminBind;
  final int adminPort;
  final String tier;
  final String advertise;
  final String zone;
  final int weight;

  /** Null if there is none. */
  final @Nullable Integer clusterPort;

  final int threads;
  final Map<String, Duration> maxStaleness;
  final Map<String, Mode> rollout;
  final Limits limits;
  final long copyMemory;
  final long clientMemory;
  final int maxClients;
  final Duration originTimeout;
  final boolean passwordRequired;
  final boolean metricsKeyLabels;
  final Security security;

  private NodeSettings(Builder builder) {
    origin = builder.origin;
    origins = Map.copyOf(builder.origins);
    bind = builder.bind.getHostAddress();
    port = builder.port;
    adminBind = builder.adminBind.getHostAddress();
    adminPort = builder.adminPort;
    tier = builder.tier;
    advertise = builder.advertise == null ? Hosts.reachableAt(builder.bind) : builder.advertise;
    zone = builder.zone;
    weight = builder.weight;
    clusterPort = builder.clusterPort;
    threads = builder.threads;
    maxStaleness = Map.copyOf(builder.maxStaleness);
    rollout = Map.copyOf(builder.rollout);
    limits = builder.limits;
    copyMemory = builder.copyMemory;
    clientMemory = builder.clientMemory;
    maxClients = builder.maxClients;
    originTimeout = builder.originTimeout;
    metricsKeyLabels = builder.metricsKeyLabels;
    passwordRequired = !builder.bind.isLoopbackAddress() && !builder.allowPasswordless;
    security = builder.security;
  }

  Dialer dialer(Loop loop, NamedOrigin to) {
    return security.dialer(loop, to.uri(), originTimeout);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Each method throws {@link IllegalArgumentException} for a value that cannot work. */
  public static final class Builder {
    private @Nullable OriginUri origin;
    private final Map<String, OriginUri> origins = new HashMap<>();
    private boolean originChosen;
    private InetAddress bind = InetAddress.getLoopbackAddress();
    private int port = 6380;
    private InetAddress adminBind = InetAddress.getLoopbackAddress();
    private int adminPort = 8380;
    private String tier = "default";
    private @Nullable String advertise;
    private String zone = "";
    private int weight = 1;
    private @Nullable Integer clusterPort;
    private int threads = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 8);
    private final Map<String, Duration> maxStaleness = new HashMap<>();
    private final Map<String, Mode> rollout = new HashMap<>();
    private Limits limits = Limits.DEFAULT;
    private long copyMemory = Math.min(256 << 20, MAX_HEAP / 4);
    private long clientMemory = MAX_HEAP / 4;
    private int maxClients = Seats.DEFAULT;
    private Duration originTimeout = Duration.ofSeconds(5);
    private boolean allowPasswordless;
    private boolean metricsKeyLabels;
    private Security security = Security.builder().build();

    private Builder() {}

    /** Sets a {@code redis://} or {@code rediss://} URI, or {@link #EMBEDDED}, the default. */
    public Builder origin(String uri) {
      origin = uri.equals(EMBEDDED) ? null : OriginUri.parse(uri);
      originChosen = true;
      return this;
    }

    /** Names a further origin, to which keys can be moved. All nodes need the same names. */
    public Builder origin(String name, String uri) {
      require(origins.size() < 32, "a node takes at most 32 further origins");
      require(!name.equals(NamedOrigin.DEFAULT), "'default' is the name of the origin in --origin");
      origins.put(Listing.checkName(name), OriginUri.parse(uri));
      return this;
    }

    /** Sets the address for clients; loopback by default. */
    public Builder bind(String address) {
      bind = resolve(address);
      return this;
    }

    /** Sets the port for clients: 6380 by default, or 0 for any that is free. */
    public Builder port(int port) {
      this.port = checkPort(port);
      return this;
    }

    /** Sets the address of the admin port, which shows key names; loopback by default. */
    public Builder adminBind(String address) {
      adminBind = resolve(address);
      return this;
    }

    /** Sets the admin port: 8380 by default, or 0 for any that is free. */
    public Builder adminPort(int port) {
      adminPort = checkPort(port);
      return this;
    }

    /** Names the tier, "default" by default. Nodes with one origin and one name form a ring. */
    public Builder tier(String name) {
      tier = Listing.checkName(name);
      return this;
    }

    /** Sets the host at which clients reach this node; by default the address that it binds. */
    public Builder advertise(String host) {
      String bare = Listing.checkHost(host.replaceFirst("^\\[(.*:.*)]$", "$1"));
      InetAddress literal = NetUtil.createInetAddressFromIpAddressString(bare);
      require(literal == null || !literal.isAnyLocalAddress(), "no client can connect to " + bare);
      advertise = bare;
      return this;
    }

    /** Names what this node may fail together with. A hot slot is spread across zones. */
    public Builder zone(String name) {
      zone = Listing.checkName(name);
      return this;
    }

    /** Sets this node's share of the slots and the load, relative to the others; 1 by default. */
    public Builder weight(int weight) {
      this.weight = Listing.checkWeight(weight);
      return this;
    }

    /** Opens a port that shows the tier as a Redis Cluster, or with 0 any that is free. */
    public Builder clusterPort(int port) {
      clusterPort = checkPort(port);
      return this;
    }

    /**
     * Sets the number of event loops; by default half the cores, from 1 to 8. Each has links and
     * copies of its own, so more loops relieve the origin a little less.
     */
    public Builder threads(int threads) {
      require(threads >= 1 && threads <= 256, "threads must be from 1 to 256, not " + threads);
      this.threads = threads;
      return this;
    }

    /** Lets replies be this old, so that hot reads need not wait for the origin; 0 by default. */
    public Builder maxStaleness(Duration bound) {
      return maxStaleness("", bound);
    }

    /** Sets the bound for the keys with a prefix. The longest matching prefix wins. */
    public Builder maxStaleness(String prefix, Duration bound) {
      require(
          !bound.isNegative() && bound.compareTo(LONGEST) <= 0,
          "max-staleness must be from 0 to one day");
      require(!prefix.endsWith("*"), "a prefix is no pattern: leave out the *");
      maxStaleness.put(prefix, bound);
      return this;
    }

    /** Sets this node's mode for the keys with a prefix, whatever the tier is told. */
    public Builder rollout(String prefix, Mode mode) {
      rollout.put(Steering.checkPrefix(prefix), mode);
      return this;
    }

    /** Sets the limits of tenants on this node; none by default. */
    public Builder limits(Limits limits) {
      this.limits = limits;
      return this;
    }

    /** Sets the bytes for copies; by default 256 MiB, or a quarter of the heap if that is less. */
    public Builder copyMemory(long bytes) {
      require(
          bytes > 0 && bytes <= MAX_HEAP / 2,
          "copy-memory must be above 0 and at most half the heap (" + MAX_HEAP / 2 + " bytes)");
      copyMemory = bytes;
      return this;
    }

    /** Sets how many clients may be connected at once; 10,000 by default. */
    public Builder maxClients(int clients) {
      require(clients >= 1, "at least one client must be allowed, not " + clients);
      maxClients = clients;
      return this;
    }

    /** Sets the bytes that may be buffered for all clients; a quarter of the heap by default. */
    Builder clientMemory(long bytes) {
      clientMemory = bytes;
      return this;
    }

    /** Sets how long the origin may stay silent before its link is given up; 5 s by default. */
    public Builder originTimeout(Duration timeout) {
      require(
          timeout.compareTo(Duration.ofMillis(1)) >= 0 && timeout.compareTo(LONGEST) <= 0,
          "origin-timeout must be from 1 ms to one day");
      originTimeout = timeout;
      return this;
    }

    /** Lets a node beyond loopback serve an origin that asks for no password; off by default. */
    public Builder allowPasswordless(boolean allow) {
      allowPasswordless = allow;
      return this;
    }

    /** Lets metrics name keys and whole prefixes, and so need the token; off by default. */
    public Builder metricsKeyLabels(boolean allow) {
      metricsKeyLabels = allow;
      return this;
    }

    /** Sets TLS and the admin token; by default there is neither. */
    public Builder security(Security security) {
      this.security = security;
      return this;
    }

    public NodeSettings build() {
      security.checkFits(origin, origins.values());
      require(
          originChosen || bind.isLoopbackAddress(),
          "a node that listens beyond loopback needs an origin: give --origin");
      require(
          port == 0 || port != adminPort || !bind.equals(adminBind),
          "port and admin-port must differ, but both are " + port);
      if (clusterPort != null && clusterPort != 0) {
        require(
            clusterPort != port && (clusterPort != adminPort || !bind.equals(adminBind)),
            "cluster-port must differ from port and admin-port, but is " + clusterPort + " too");
      }
      return new NodeSettings(this);
    }

    private static InetAddress resolve(String address) {
      try {
        return InetAddress.getByName(address);
      } catch (UnknownHostException unknown) {
        throw new IllegalArgumentException("'" + address + "' is not a known address", unknown);
      }
    }

    private static int checkPort(int port) {
      require(port >= 0 && port <= 65535, "a port must be from 0 to 65535, not " + port);
      return port;
    }
  }
}
