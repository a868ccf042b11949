package dev.heatsink.bench;

import static dev.heatsink.bench.Report.number;
import static java.util.Objects.requireNonNull;

import dev.heatsink.bench.load.Workload;
import dev.heatsink.bench.testbed.Round;
import dev.heatsink.bench.testbed.Server;
import dev.heatsink.bench.testbed.Testbed;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The node's requests per CPU second, as a multiple of those of the first of its peers. */
record Throughput(String name, Workload workload, Target target, List<Server> peers)
    implements Row {
  Throughput(String name, Workload workload, Target target, Server... peers) {
    this(name, workload, target, List.of(peers));
  }

  @Override
  public void measure(Testbed testbed, Report report) {
    List<Server> servers = Stream.concat(Stream.of(Server.HEATSINK), peers.stream()).toList();
    Map<Server, List<Round>> rounds = testbed.measure(workload, servers);
    List<Round> node = requireNonNull(rounds.get(Server.HEATSINK));
    List<Round> peer = requireNonNull(rounds.get(peers.get(0)));
    Samples ratios =
        Samples.of(
            IntStream.range(0, node.size()).boxed().toList(),
            i -> node.get(i).millionsPerCpuSecond() / peer.get(i).millionsPerCpuSecond());

    Report.Line line =
        report
            .line("Millions of requests per server CPU second (and how busy the server was)")
            .put("Row", name);
    for (Server server : Server.values()) {
      List<Round> its = rounds.get(server);
      line.put(server.toString(), its == null ? "" : summary(its));
    }
    line.judge(target, ratios, 2, "x " + peers.get(0))
        .put("Origin commands", number(Samples.of(node, Round::originPercent).median(), 1) + "%");
  }

  private static String summary(List<Round> rounds) {
    return "%s (%s%%)"
        .formatted(
            number(Samples.of(rounds, Round::millionsPerCpuSecond).median(), 3),
            number(Samples.of(rounds, Round::busyPercent).median(), 0));
  }
}
