package dev.slipway.ssh;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The workers on one connection. They are started as parallel calls need them, and kept. */
final class Workers implements AutoCloseable {
  /** sshd allows ten sessions by default, and counts one that is still ending. */
  private static final int MOST = 8;

  private final Transport transport;
  private final Elevation elevation;
  private final Deque<Worker> idle = new ArrayDeque<>();
  private final Set<Worker> all = new HashSet<>();
  private int limit = MOST;
  private int taken;
  private boolean closed;

  Workers(Transport transport, Elevation elevation) {
    this.transport = transport;
    this.elevation = elevation;
  }

  Transport transport() {
    return transport;
  }

  /** Waits for a turn. The worker must be given back. */
  Worker take() throws IOException, InterruptedException {
    while (true) {
      Worker worker = reserve();
      try {
        if (worker == null) {
          worker = enrol(Worker.start(transport, elevation));
        }
        return worker;
      } catch (Transport.Declined e) {
        if (!lowerLimit()) {
          throw e;
        }
      } finally {
        if (worker == null) {
          endTurn();
        }
      }
    }
  }

  /** Takes a turn, and with it an idle worker if there is one. */
  private synchronized @Nullable Worker reserve() throws IOException, InterruptedException {
    while (taken >= limit && !closed) {
      wait();
    }
    if (closed) {
      throw new IOException("the connection was closed");
    }
    taken++;
    all.removeIf(worker -> !worker.usable());
    idle.retainAll(all);
    return idle.poll();
  }

  private synchronized Worker enrol(Worker worker) {
    all.add(worker);
    if (closed) {
      worker.release();
    }
    return worker;
  }

  /** Makes do with the sessions that a host with a low MaxSessions has granted, if any. */
  private synchronized boolean lowerLimit() {
    int others = taken - 1 + idle.size();
    limit = Math.clamp(others, 1, limit);
    return others > 0;
  }

  synchronized void giveBack(Worker worker) {
    if (worker.usable()) {
      idle.push(worker);
    }
    endTurn();
  }

  private synchronized void endTurn() {
    taken--;
    notifyAll();
  }

  @Override
  public void close() {
    List<Worker> last;
    synchronized (this) {
      closed = true;
      last = List.copyOf(all);
      notifyAll();
    }
    transport.close();
    last.forEach(Worker::release);
  }
}
