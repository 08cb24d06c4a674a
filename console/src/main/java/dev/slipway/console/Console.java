package dev.slipway.console;

import dev.slipway.console.exam.Examiner;
import dev.slipway.console.exam.Rounds;
import dev.slipway.console.feed.Feed;
import dev.slipway.console.serve.Questions;
import dev.slipway.console.serve.Refused;
import dev.slipway.console.serve.Site;
import dev.slipway.console.watch.Lookout;
import dev.slipway.console.watch.Viewpoint;
import dev.slipway.console.why.Why;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.text.Secret;
import dev.slipway.doctor.way.Way;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;

/**
 * A live page of one hub's fleet. It only reads, and only with the given client's credentials.
 *
 * <pre>
 * hub --Lookout--> rows --.
 * hub, members --Rounds--> Feed --Site--> pages
 * </pre>
 */
public final class Console implements AutoCloseable {
  private final Lookout lookout;
  private final Rounds rounds;
  private final Site site;

  private Console(Lookout lookout, Rounds rounds, Site site) {
    this.lookout = lookout;
    this.rounds = rounds;
    this.site = site;
  }

  /**
   * Returns once it listens. The client stays the caller's to close.
   *
   * @param port 0 takes any that is free
   */
  public static Console start(KubeClient hub, Viewpoint viewpoint, Way way, int port) {
    Feed feed = new Feed();
    Lookout lookout = new Lookout(hub, viewpoint, feed);
    Rounds rounds =
        new Rounds(new Examiner(hub.endpoint(), way, viewpoint.ownNamespace()), lookout, feed);
    Site site = Site.open(port, feed, new Answers(hub, lookout, rounds));
    lookout.start();
    rounds.start();
    return new Console(lookout, rounds, site);
  }

  /** Whoever has this sees what the user does, for as long as the console runs. */
  public Secret url() {
    return site.url();
  }

  @Override
  public void close() {
    site.close();
    rounds.close();
    lookout.close();
  }

  private record Answers(KubeClient hub, Lookout lookout, Rounds rounds) implements Questions {
    @Override
    public Why why(String workload) {
      try {
        return lookout
            .watches()
            .flatMap(
                watches ->
                    watches
                        .binding(workload)
                        .flatMap(binding -> Why.of(hub, binding, watches.clusters())))
            .orElseThrow(() -> new Refused(404, "The hub has no such workload."));
      } catch (ApiException | Failure e) {
        throw new Refused(502, "The hub could not be asked: " + e.getMessage());
      }
    }

    @Override
    public void examine(String place) {
      if (!rounds.examineSoon(place)) {
        throw new Refused(404, "The fleet has no such cluster.");
      }
    }
  }
}
