package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.core.plan.Plan;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.admit.JoinToken;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.register.HubAddress;
import dev.slipway.fleet.register.Register;
import dev.slipway.fleet.register.Registration;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "register",
    description =
        "Make a cluster a pull member: run an agent there that calls the hub. Safe to run again.")
final class RegisterCommand extends ReportingCommand {
  /** Kubernetes signs no shorter one. */
  private static final int SHORTEST_LIFETIME = 600;

  @Parameters(paramLabel = "HUB", description = "The hub's address: HOST:PORT.")
  String hub = "";

  @Option(
      names = "--cluster-name",
      required = true,
      paramLabel = "NAME",
      description = "The cluster's name in the fleet.")
  String name = "";

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "From `fleet token create`. Default: $SLIPWAY_TOKEN.")
  String token = "";

  @Option(
      names = "--discovery-token-ca-cert-hash",
      split = ",",
      paramLabel = "HASH",
      description = "The hash of the hub's CA.")
  List<String> hashes = new ArrayList<>();

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "From `slipway image push`. Default: that of the agent that is there.")
  String image = "";

  @Option(
      names = "--own-agent",
      description = "Install none: you run `slipway fleet agent` yourself.")
  boolean ownAgent;

  @Option(
      names = "--hub-address",
      paramLabel = "HOST:PORT",
      description = "The hub as the agent reaches it. Default: HUB.")
  String hubForAgent = "";

  @Option(
      names = "--hub-proxy",
      paramLabel = "URL",
      description = "An http or socks5 proxy through which the agent calls the hub.")
  String proxy = "";

  @Option(
      names = "--cert-expiration-seconds",
      paramLabel = "N",
      description = "How long each of the agent's certificates lasts. Default: a year.")
  int lifetime = (int) Registration.USUAL_LIFETIME.toSeconds();

  @Mixin ClusterDescription cluster = new ClusterDescription();

  @Override
  protected void run(Report report) throws InterruptedException {
    Registration asked = registration();
    try (KubeClient member = cluster.connect()) {
      Register register = new Register(member, asked, Way.of(environment()));
      report.field("cluster", name);
      var outcome = Plan.of(register.plan()).run(report.progress(), register);
      outcome.findings().forEach(report::add);
      if (outcome.succeeded()) {
        report.line(name + " is Ready.");
      }
    }
  }

  private Registration registration() {
    if (ownAgent && !image.isEmpty()) {
      throw wrongUsage("Options '--image' and '--own-agent' exclude each other");
    }
    if (lifetime < SHORTEST_LIFETIME) {
      throw wrongUsage("--cert-expiration-seconds must be at least " + SHORTEST_LIFETIME);
    }
    try {
      Optional.of(proxy).filter(url -> !url.isEmpty()).ifPresent(ProxyServer::parse);
    } catch (IllegalArgumentException _) {
      throw wrongUsage("--hub-proxy must be like http://HOST:PORT or socks5://HOST:PORT");
    }
    Names.check(name);
    String given = token.isEmpty() ? environment().getOrDefault("SLIPWAY_TOKEN", "") : token;
    return new Registration(
        cluster.named(name),
        HubAddress.parse(hub),
        HubAddress.parse(hubForAgent.isEmpty() ? hub : hubForAgent),
        proxy,
        Optional.of(given).filter(text -> !text.isEmpty()).map(JoinToken::parse),
        HubAddress.checkedHashes(hashes),
        Duration.ofSeconds(lifetime),
        image,
        ownAgent);
  }
}
