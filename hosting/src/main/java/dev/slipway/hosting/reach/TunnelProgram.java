package dev.slipway.hosting.reach;

import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The background process of a tunnel. It ends when it has long been unused. */
public final class TunnelProgram {
  /** Longer than a credential lasts: whoever comes later asks for another, which starts it anew. */
  private static final Duration IDLE = Tunnel.CREDENTIAL.multipliedBy(2);

  private TunnelProgram() {}

  /** Takes the port, the hub's namespace, the host's context, and the host's KUBECONFIG. */
  public static void main(String[] arguments) throws IOException {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("KUBECONFIG", arguments[3]);
    Supplier<Host> host =
        () ->
            new Host(
                new KubeClient(Kubeconfig.fromEnvironment(environment).endpoint(arguments[2])),
                arguments[1]);
    try (Forwarder forwarder =
        new Forwarder(host, Part.APISERVER, Integer.parseInt(arguments[0]))) {
      while (forwarder.idleFor().compareTo(IDLE) < 0) {
        LockSupport.parkNanos(Duration.ofMinutes(1).toNanos());
      }
    }
    System.exit(0);
  }
}
