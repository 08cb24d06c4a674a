package dev.slipway.fleet;

import dev.slipway.fleet.admit.Registrar;
import dev.slipway.fleet.bind.Binder;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.collect.Collector;
import dev.slipway.fleet.collect.HandmadeWorks;
import dev.slipway.fleet.collect.PullLanes;
import dev.slipway.fleet.collect.Works;
import dev.slipway.fleet.dispatch.Dispatcher;
import dev.slipway.fleet.health.Membership;
import dev.slipway.fleet.policy.PolicyReview;
import dev.slipway.fleet.rebalance.Rebalancers;
import dev.slipway.fleet.taint.TaintKeeper;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Events;
import java.util.List;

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
  /** In the order in which they end: writers first, then what they read. */
  private final List<Runnable> endings;

  private Hub(List<Runnable> endings) {
    this.endings = endings;
  }

  /**
   * Returns once the caches are full. No controller acts before, so none takes empty for absent.
   */
  public static Hub start(KubeClient client) throws InterruptedException {
    HubView view = HubView.of(client);
    Works works = new Works(client);
    Board board = new Board();
    Events events = new Events(client);
    Membership membership =
        new Membership(client, view.members(), cluster -> view.bindings().on(cluster).size());
    PolicyReview review = new PolicyReview(client, view.policies(), view.templates(), events);
    Binder binder = new Binder(view, board, events);
    Dispatcher dispatcher = new Dispatcher(view.members(), board);
    Collector collector = new Collector(view, board, works, events);
    PullLanes pull = new PullLanes(view, board, works, membership::vouchesFor);
    Registrar registrar = new Registrar(client);
    HandmadeWorks handmade = new HandmadeWorks(works, view.members(), dispatcher);
    TaintKeeper taints = new TaintKeeper(client, view.members());
    Rebalancers rebalancers = new Rebalancers(client, view.bindings());
    Hub hub =
        new Hub(
            List.of(
                rebalancers::close,
                taints::close,
                binder::close,
                handmade::close,
                dispatcher::close,
                pull::close,
                registrar::close,
                collector::close,
                review::close,
                membership::close,
                events::close,
                works::close,
                view::close));
    try {
      view.start();
      works.start();
    } catch (InterruptedException e) {
      hub.close();
      throw e;
    }
    membership.start();
    dispatcher.start();
    pull.start();
    registrar.start();
    binder.start();
    collector.start();
    handmade.start();
    review.start();
    taints.start();
    rebalancers.start();
    return hub;
  }

  @Override
  public void close() {
    endings.forEach(Runnable::run);
  }
}
