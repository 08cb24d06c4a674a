package dev.slipway.hosting.settings;

import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;

/** The hub's workloads, each after the one that it needs. */
public enum Part {
  ETCD("etcd", "etcd", 2379),
  APISERVER("apiserver", "the API server", 5443),
  CONTROLLERS("controllers", "the controllers", 8443),
  // Its garbage collector looks for new kinds only twice a minute, so the fleet's come first.
  CONTROLLER_MANAGER("controller-manager", "the controller manager", 0);

  public static final String LABEL = "app.kubernetes.io/component";

  private static final Resource STATEFUL_SETS =
      Resource.namespaced("apps/v1", "StatefulSet", "statefulsets");

  private final String label;
  private final String words;
  private final int port;

  Part(String label, String words, int port) {
    this.label = label;
    this.words = words;
    this.port = port;
  }

  public String label() {
    return label;
  }

  /** As in a sentence. */
  public String words() {
    return words;
  }

  public int port() {
    return port;
  }

  public Resource resource() {
    return this == ETCD ? STATEFUL_SETS : Resource.DEPLOYMENTS;
  }

  /** Of its workload, and of its Service. */
  public Key key(String namespace) {
    return new Key(namespace, "hub-" + label);
  }

  /** A name that exists only inside the host cluster. */
  public String host(String namespace) {
    return key(namespace).name() + "." + namespace + ".svc";
  }

  public Query pods(String namespace) {
    return Query.in(namespace).labelled(HostedHubs.SELECTOR + "," + LABEL + "=" + label);
  }
}
