package dev.heatsink.tier;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster port knows: the tier as a Redis Cluster, and the slots that this node sends
 * elsewhere. It is immutable, so every loop may read it. Nobody may repoint a reply that it gives.
 */
public final class ClusterView {
  private static final int MAX_QUOTED_CHARS = 128;
  private static final Reply NO_REPLICAS = Frames.of(List.of(), false);
  private static final Reply HELP =
      Frames.lines(
          "CLUSTER <subcommand> [<arg> ...]. A Heatsink tier answers these:",
          "INFO",
          "KEYSLOT <key>",
          "MYID",
          "MYSHARDID",
          "NODES",
          "REPLICAS <node-id>",
          "SHARDS",
          "SLOTS",
          "HELP");

  private final Topology topology;
  private final BitSet redirected;

  /** The slots that it has lately given away for their load. */
  private final BitSet shed;

  ClusterView(Topology topology, BitSet redirected, BitSet shed) {
    this.shed = (BitSet) shed.clone();
    this.topology = topology;
    this.redirected = (BitSet) redirected.clone();
  }

  /** Returns the view of a node that knows of no other, and so serves every slot. */
  public static ClusterView alone(String id, String host, int clusterPort) {
    return new ClusterView(
        Topology.alone(new Topology.Peer(id, host, clusterPort)), new BitSet(), new BitSet());
  }

  /** Returns the MOVED error for a slot, or null if it is served here. It allocates nothing. */
  public @Nullable Reply redirect(int slot) {
    return redirected.get(slot) ? topology.moved(slot) : null;
  }

  /** Returns whether KEYS shows a slot here: one that is shed, until its new owner must know. */
  public boolean lists(int slot) {
    return topology.isOwn(slot) || (shed.get(slot) && !redirected.get(slot));
  }

  /** Returns whether SCAN shows a slot here. The client may have scanned a new owner too early. */
  public boolean scans(int slot) {
    return topology.isOwn(slot) || shed.get(slot);
  }

  /** Returns this node's part of a count that cluster clients add up over all nodes. */
  public long shareOf(long total) {
    return topology.shareOf(total);
  }

  /** Answers any command whose name is CLUSTER. */
  public Reply answer(Command command, boolean resp3) {
    if (command.count() < 2) {
      return wrongArity("cluster");
    }
    String name = command.text(1).toLowerCase(Locale.ROOT);
    int arity =
        switch (name) {
          case "info", "myid", "myshardid", "nodes", "shards", "slots", "help" -> 2;
          case "keyslot", "replicas", "slaves" -> 3;
          default -> 0;
        };
    if (arity == 0) {
      return Reply.error(
          "ERR unknown subcommand '%s' for a Heatsink tier, which places its slots itself. Try CLUSTER HELP."
              .formatted(quoted(command, 1)));
    }
    if (command.count() != arity) {
      return wrongArity("cluster|" + name);
    }
    return switch (name) {
      case "info" -> Frames.text(topology.info(), resp3);
      case "myid", "myshardid" -> Frames.of(topology.selfId(), resp3);
      case "nodes" -> Frames.text(topology.nodes(), resp3);
      case "shards" -> topology.shards(resp3);
      case "slots" -> topology.slots(resp3);
      case "keyslot" -> Frames.of(HashSlot.of(command, 2), resp3);
      case "help" -> HELP;
      default ->
          topology.knows(command.text(2))
              ? NO_REPLICAS
              : Reply.error("ERR Unknown node " + quoted(command, 2));
    };
  }

  private static Reply wrongArity(String command) {
    return Reply.error("ERR wrong number of arguments for '" + command + "' command");
  }

  private static String quoted(Command command, int argument) {
    return command
        .text(argument)
        .substring(0, Math.min(command.length(argument), MAX_QUOTED_CHARS));
  }
}
