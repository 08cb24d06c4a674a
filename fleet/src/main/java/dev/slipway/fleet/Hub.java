package dev.slipway.fleet;

import dev.slipway.fleet.admit.Registrar;
import dev.slipway.fleet.autoscale.FederatedHpas;
import dev.slipway.fleet.autoscale.cron.CronHpas;
import dev.slipway.fleet.bind.Binder;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.collect.Collector;
import dev.slipway.fleet.collect.HandmadeWorks;
import dev.slipway.fleet.collect.PullLanes;
import dev.slipway.fleet.collect.Works;
import dev.slipway.fleet.custom.Customizations;
import dev.slipway.fleet.custom.RulesReview;
import dev.slipway.fleet.dispatch.Dispatcher;
import dev.slipway.fleet.expose.Holdings;
import dev.slipway.fleet.expose.Switchboard;
import dev.slipway.fleet.expose.Unprovided;
import dev.slipway.fleet.health.Membership;
import dev.slipway.fleet.policy.PolicyReview;
import dev.slipway.fleet.quota.QuotaKeeper;
import dev.slipway.fleet.rebalance.Rebalancers;
import dev.slipway.fleet.remedy.Remedies;
import dev.slipway.fleet.taint.TaintKeeper;
import dev.slipway.fleet.telemetry.FleetTelemetry;
import dev.slipway.fleet.telemetry.Telemetry;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Events;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Every fleet controller, in one process.
 *
 * <pre>
 * template + policy --Binder--> binding --> Board --Dispatcher--> members
 *                                             |  <--- deliveries ---'
 *                                             '--Collector--> Works and statuses
 * </pre>
 */
public final class Hub implements AutoCloseable {
  @FunctionalInterface
  private interface Start<T> {
    void start(T part) throws InterruptedException;
  }

  @FunctionalInterface
  private interface Beginning {
    void run() throws InterruptedException;
  }

  private final List<Beginning> beginnings = new ArrayList<>();
  private final List<Runnable> endings = new ArrayList<>();

  private Hub() {}

  /**
   * Returns once the caches are full. No controller acts before, so none takes empty for absent.
   */
  public static Hub start(KubeClient client) throws InterruptedException {
    return start(client, Telemetry.silent());
  }

  /** As {@link #start(KubeClient)}, with the fleet's metrics among those of the process. */
  public static Hub start(KubeClient client, Telemetry telemetry) throws InterruptedException {
    return start(client, telemetry, () -> {});
  }

  /**
   * For one of several replicas.
   *
   * @param confirmLead asks the hub, and throws unless this one still leads
   */
  public static Hub start(KubeClient client, Telemetry telemetry, Runnable confirmLead)
      throws InterruptedException {
    Hub hub = new Hub();
    try {
      hub.wire(client, telemetry, confirmLead);
      for (Beginning beginning : hub.beginnings) {
        beginning.run();
      }
      return hub;
    } catch (InterruptedException | RuntimeException e) {
      hub.close();
      throw e;
    }
  }

  /** Parts start in this order and end in the opposite one: each after the caches that it reads. */
  private void wire(KubeClient client, Telemetry telemetry, Runnable confirmLead) {
    Customizations customizations = Customizations.hurried(client);
    HubView view = add(HubView.of(client, customizations), HubView::start, HubView::close);

    Events events = add(new Events(client), _ -> {}, Events::close);
    Board board = new Board();
    add(
        new FleetTelemetry(telemetry, view, board, events),
        FleetTelemetry::start,
        FleetTelemetry::close);
    Membership membership =
        add(
            new Membership(
                client,
                view.members(),
                cluster -> view.bindings().on(cluster).size() + Holdings.detaining(view, cluster)),
            Membership::start,
            Membership::close);
    add(
        new PolicyReview(client, view.policies(), view.templates(), events),
        PolicyReview::start,
        PolicyReview::close);
    add(new RulesReview(customizations, events), RulesReview::start, RulesReview::close);
    Dispatcher dispatcher =
        add(
            new Dispatcher(view.members(), board, confirmLead),
            Dispatcher::start,
            Dispatcher::close);
    add(new Binder(view, board, events), Binder::start, Binder::close);
    // The longest list by far, and push members are served without it.
    Works works = add(new Works(client), Works::start, Works::close);
    add(new Collector(view, board, works, events), Collector::start, Collector::close);
    add(new Registrar(client), Registrar::start, Registrar::close);
    add(
        new PullLanes(view, board, works, membership::vouchesFor),
        PullLanes::start,
        PullLanes::close);

    add(
        new HandmadeWorks(works, view.members(), dispatcher),
        HandmadeWorks::start,
        HandmadeWorks::close);
    add(new QuotaKeeper(client, view, events), QuotaKeeper::start, QuotaKeeper::close);
    add(new TaintKeeper(client, view.members()), TaintKeeper::start, TaintKeeper::close);
    add(new Switchboard(client, view, events), Switchboard::start, Switchboard::close);
    add(
        new Unprovided(client, view.policies().exposures(), events),
        Unprovided::start,
        Unprovided::close);
    add(new Remedies(client, view.members()), Remedies::start, Remedies::close);
    add(new Rebalancers(client, view.bindings()), Rebalancers::start, Rebalancers::close);
    add(new FederatedHpas(client, view, events), FederatedHpas::start, FederatedHpas::close);
    add(new CronHpas(client, events), CronHpas::start, CronHpas::close);
  }

  private <T> T add(T part, Start<T> start, Consumer<T> end) {
    beginnings.add(() -> start.start(part));
    endings.addFirst(() -> end.accept(part));
    return part;
  }

  @Override
  public void close() {
    endings.forEach(Runnable::run);
  }
}
