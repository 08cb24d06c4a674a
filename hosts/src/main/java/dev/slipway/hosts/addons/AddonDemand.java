package dev.slipway.hosts.addons;

import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.stack.Target;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.text.Secret;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster's add-ons, for one run. It fetches once, so that what was planned is applied. */
public final class AddonDemand implements Demand {
  private final List<Addon> addons;
  private final Map<String, String> environment;
  private @Nullable Resolution resolution;

  public AddonDemand(List<Addon> addons, Map<String, String> environment) {
    this.addons = addons;
    this.environment = environment;
  }

  @Override
  public String owner() {
    return AddonStack.OWNER;
  }

  @Override
  public synchronized Resolution resolve(Target target) {
    if (resolution == null) {
      resolution = AddonStack.resolve(addons, new Downloader(environment));
    }
    return resolution;
  }

  /** None is marked as one. The engine knows secrets among values by their keys. */
  @Override
  public List<Secret> secrets() {
    return List.of();
  }

  @Override
  public boolean isEmpty() {
    return addons.isEmpty();
  }
}
