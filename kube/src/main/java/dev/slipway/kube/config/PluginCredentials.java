package dev.slipway.kube.config;

import dev.slipway.kube.client.Credentials;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps what a credential plugin gave until it expires or the server rejects it. */
final class PluginCredentials implements Credentials {
  /** So that a token does not expire on its way to the server. */
  private static final Duration MARGIN = Duration.ofSeconds(10);

  record Grant(Proof proof, Instant expiry) {}

  private final Supplier<Grant> plugin;
  private final InstantSource clock;
  private @Nullable Grant grant;

  PluginCredentials(Supplier<Grant> plugin, InstantSource clock) {
    this.plugin = plugin;
    this.clock = clock;
  }

  @Override
  public synchronized Proof current() {
    if (grant == null || clock.instant().plus(MARGIN).isAfter(grant.expiry())) {
      grant = plugin.get();
    }
    return grant.proof();
  }

  @Override
  public synchronized void rejected(Proof proof) {
    if (grant != null && grant.proof().equals(proof)) {
      grant = null;
    }
  }
}
