package dev.slipway.localfleet.program;

import static java.util.Objects.requireNonNull;

import dev.slipway.fleet.Hub;
import dev.slipway.fleet.gateway.Gateway;
import dev.slipway.fleet.install.HubInstall;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.local.Pki;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** The hub's one Java process. */
public final class HubControllers {
  private HubControllers() {}

  public static void main(String[] arguments) {
    System.exit(Background.run(arguments, HubControllers::start));
  }

  private static void start(Map<String, String> flags) throws IOException, InterruptedException {
    KubeClient hub =
        new KubeClient(
            Kubeconfig.read(Path.of(requireNonNull(flags.get("kubeconfig")))).endpoint());
    Gateway.Settings gateway =
        new Gateway.Settings(
            Integer.parseInt(requireNonNull(flags.get("port"))),
            Pki.read(Path.of(requireNonNull(flags.get("identity")))).orElseThrow(),
            hub.endpoint().authorityPem());
    HubInstall.install(hub);
    Hub.start(hub);
    // Last, so that whoever gets an answer from it knows that the controllers run.
    Gateway.start(hub, gateway);
  }
}
