package dev.slipway.localfleet.program;

import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.simulator.Simulator;
import java.nio.file.Path;

/** Simulates the nodes of every member that it is given, as {@code --NAME=KUBECONFIG}. */
public final class Simulators {
  private Simulators() {}

  public static void main(String[] arguments) {
    System.exit(Background.run(arguments, members -> members.forEach(Simulators::start)));
  }

  private static void start(String member, String kubeconfig) {
    Simulator.start(new KubeClient(Kubeconfig.read(Path.of(kubeconfig)).endpoint()), member);
  }
}
