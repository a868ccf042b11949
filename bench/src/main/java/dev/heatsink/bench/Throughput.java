package dev.heatsink.bench;

import static dev.heatsink.bench.report.Report.number;

import dev.heatsink.bench.load.Work;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.bench.testbed.Instance;
import dev.heatsink.bench.testbed.Round;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A node's requests per CPU second, as a multiple of those of each peer.
 *
 * @param origin the bound on the commands that reach the origin, in percent of the requests
 */
record Throughput(
    String table, String name, Work work, Server node, List<Peer> peers, Target origin)
    implements Row {
  private record Peer(Server server, Target target) {}

  Throughput(String table, String name, Work work) {
    this(table, name, work, Server.HEATSINK, List.of(), Target.NONE);
  }

  Throughput on(Server other) {
    return new Throughput(table, name, work, other, peers, origin);
  }

  Throughput against(Server peer, Target target) {
    List<Peer> more = Stream.concat(peers.stream(), Stream.of(new Peer(peer, target))).toList();
    return new Throughput(table, name, work, node, more, origin);
  }

  Throughput withOrigin(Target target) {
    return new Throughput(table, name, work, node, peers, target);
  }

  @Override
  public List<Server> servers() {
    return Stream.concat(Stream.of(node), peers.stream().map(Peer::server)).toList();
  }

  @Override
  public void rehearse(Testbed testbed) {
    if (node == Server.HEATSINK && !peers.isEmpty()) {
      testbed.rehearse(work, node);
      if (testbed.options().baseline() != null) {
        testbed.rehearse(work, Server.BASELINE);
      }
    }
  }

  @Override
  public void measure(Testbed testbed, Report report) {
    boolean withBaseline = node == Server.HEATSINK && testbed.options().baseline() != null;
    (withBaseline ? against(Server.BASELINE, Target.NONE) : this).compare(testbed, report);
  }

  private void compare(Testbed testbed, Report report) {
    List<Instance> all = new ArrayList<>();
    servers().forEach(server -> all.addAll(testbed.instances(server)));
    List<List<Round>> rounds = testbed.measure(work, all);
    List<Round> ours = rounds.getFirst();
    Samples originShare = Samples.of(ours, Round::originPercent);
    for (Peer peer : peers) {
      Instance fastest =
          testbed.instances(peer.server).stream()
              .max(Comparator.comparingDouble(one -> speed(rounds.get(all.indexOf(one)))))
              .orElseThrow();
      List<Round> theirs = rounds.get(all.indexOf(fastest));
      Samples ratios = Samples.ratios(ours, theirs, Round::perCpuSecond);
      Report.Line line =
          report
              .line(table)
              .put("Row", name)
              .put("Heatsink", summary(ours))
              .put("Peer", fastest.name())
              .put("Its figure", summary(theirs))
              .judge(peer.target, ratios, 2, "×")
              .put("Origin commands", number(originShare.median(), 1) + "%");
      if (fastest.node() == null) {
        line.compare(name + " / " + fastest.name(), Target.atLeast(1));
      }
    }
    if (peers.isEmpty() || !origin.equals(Target.NONE)) {
      report
          .line("Origin commands as a share of requests")
          .put("Row", name)
          .judge(origin, originShare, 2, "%");
    }
  }

  private static double speed(List<Round> rounds) {
    return Samples.of(rounds, Round::perCpuSecond).median();
  }

  private static String summary(List<Round> rounds) {
    double thousands = speed(rounds) / 1e3;
    return "%s (%s%%)"
        .formatted(
            number(thousands, thousands < 100 ? 1 : 0),
            number(Samples.of(rounds, Round::busyPercent).median(), 0));
  }
}
