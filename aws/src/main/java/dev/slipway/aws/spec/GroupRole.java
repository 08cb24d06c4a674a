package dev.slipway.aws.spec;

/** What the instances of a group do, in the order in which groups are rolled. */
public enum GroupRole {
  BASTION("bastion", "bastions"),
  CONTROL_PLANE("control-plane", "masters"),
  NODE("node", "nodes");

  private final String word;
  private final String plural;

  GroupRole(String word, String plural) {
    this.word = word;
    this.plural = plural;
  }

  /** As in tags and keys of the store. */
  public String word() {
    return word;
  }

  /** As a manifest has it. */
  public String title() {
    return switch (this) {
      case BASTION -> "Bastion";
      case CONTROL_PLANE -> "ControlPlane";
      case NODE -> "Node";
    };
  }

  /** As in the names of security groups and IAM roles. */
  public String plural() {
    return plural;
  }
}
