package dev.slipway.fleet.dispatch;

import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.member.Members;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Keeps a lane for every push member, and hands each posting to those that it involves. A lane is
 * made anew when its member's access or readiness changes, so none acts on what it saw before an
 * outage.
 */
public final class Dispatcher implements AutoCloseable {
  private static final Members.Access NOT_READY =
      new Members.Access.Missing("The cluster is not Ready.");

  /** Hears of changes on all members. It must do no more than add keys to a queue. */
  public interface Observer {
    void copyChanged(KubeObject copy);

    /** What can be reached on the cluster has changed. */
    void reachChanged(String cluster);
  }

  private final Members members;
  private final Board board;
  private final Runnable confirmLead;
  private final Map<String, Lane> lanes = new ConcurrentHashMap<>();
  private final List<Observer> observers = new CopyOnWriteArrayList<>();
  private final WorkQueue<String> queue = new WorkQueue<>("lanes");

  /** For a process that has no rival. */
  public Dispatcher(Members members, Board board) {
    this(members, board, () -> {});
  }

  /**
   * For one of several replicas.
   *
   * @param confirmLead asks the hub, and throws unless this one still leads
   */
  public Dispatcher(Members members, Board board, Runnable confirmLead) {
    this.confirmLead = confirmLead;
    this.members = members;
    this.board = board;
    members.onAccessChange(queue::add);
    members.clusters().listen((key, _, _) -> queue.add(key.name()));
    board.onPost(
        (ref, entry) ->
            entry
                .workload()
                .clusters()
                .keySet()
                .forEach(cluster -> lane(cluster).ifPresent(lane -> lane.add(ref, entry.haste()))));
  }

  public void start() {
    queue.start(4, this::reconcile);
  }

  public void observe(Observer observer) {
    observers.add(observer);
  }

  public Link.Availability reach(String cluster, Kind kind) {
    return lane(cluster)
        .map(lane -> lane.link().reach(kind))
        .orElseGet(Link.Availability.Pending::new);
  }

  @Override
  public void close() {
    queue.close();
    lanes.values().forEach(Lane::close);
  }

  private Optional<Lane> lane(String cluster) {
    return Optional.ofNullable(lanes.get(cluster));
  }

  private Outcome reconcile(String cluster) {
    Optional<Members.Access> access =
        members
            .cluster(cluster)
            .filter(member -> !member.pulls())
            .flatMap(
                member ->
                    members
                        .access(cluster)
                        .map(
                            own ->
                                own instanceof Members.Access.Granted && !member.ready()
                                    ? NOT_READY
                                    : own));
    if (access.equals(lane(cluster).map(lane -> lane.link().access()))) {
      return Outcome.DONE;
    }
    // The old lane ends first: two must never write the same object.
    Optional.ofNullable(lanes.remove(cluster)).ifPresent(Lane::close);
    access.ifPresent(
        own -> {
          Lane lane = new Lane(cluster, own, board, relay(cluster), confirmLead);
          lanes.put(cluster, lane);
          lane.start();
        });
    observers.forEach(observer -> observer.reachChanged(cluster));
    return Outcome.DONE;
  }

  private Link.Listener relay(String cluster) {
    return new Link.Listener() {
      @Override
      public void copyChanged(Ref ref, KubeObject copy) {
        observers.forEach(observer -> observer.copyChanged(copy));
      }

      @Override
      public void kindChanged(Kind kind) {
        observers.forEach(observer -> observer.reachChanged(cluster));
      }
    };
  }
}
