package dev.slipway.localfleet.program;

import static java.util.Objects.requireNonNull;

import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.agent.Agent;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import java.nio.file.Path;
import java.util.Map;

/** The agent of a local pull member, whose simulated nodes could not run it. */
public final class PullAgent {
  private PullAgent() {}

  public static void main(String[] arguments) {
    System.exit(Background.run(arguments, PullAgent::start));
  }

  private static void start(Map<String, String> flags) {
    KubeClient member =
        new KubeClient(
            Kubeconfig.read(Path.of(requireNonNull(flags.get("kubeconfig")))).endpoint());
    new Agent(member, "local", Way.REAL).start();
  }
}
