package dev.slipway.local;

import java.util.List;

/** What a control plane is for, which decides its processes and their settings. */
public enum Role {
  /** An API server that stores objects and acts on none. */
  BARE,
  /** An ordinary cluster, short of nodes. */
  MEMBER,
  /** Holds templates for other clusters, so nothing in it may run or alter them. */
  HUB;

  /** Its processes, each after those that it needs. */
  public List<Component> components() {
    return switch (this) {
      case BARE -> List.of(Component.ETCD, Component.APISERVER);
      case HUB -> List.of(Component.ETCD, Component.APISERVER, Component.CONTROLLER_MANAGER);
      case MEMBER -> List.of(Component.values());
    };
  }
}
