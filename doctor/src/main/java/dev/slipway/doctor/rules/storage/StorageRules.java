package dev.slipway.doctor.rules.storage;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules about claims and volumes. */
public final class StorageRules {
  public static final List<Rule> ALL =
      List.of(new MissingClaims(), new UnboundClaims(), new Mounts(), new Resizes());

  private StorageRules() {}
}
