package dev.slipway.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * A proxy in front of moto that behaves more like AWS. It always honours client tokens and the
 * limits that moto skips, and adds the given faults by a seed. Time passes in calls, not seconds.
 */
public final class FaultyCloud implements AutoCloseable {
  /** The code of every answer once the proxy has cut off. No client tries again after it. */
  public static final String CUT_OFF = "CutOff";

  private static final int THROTTLED_ONE_IN = 12;

  /** What AWS does now and then. */
  public enum Fault {
    /** Lists come in short pages, some of them empty. */
    PAGING,
    THROTTLING,
    /** What was just made is unknown for some calls. */
    LATENESS
  }

  private final Moto moto;
  private final Set<Fault> faults;
  private final Random random;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CloudPages pages;
  private final CloudLateness lateness;
  private final CloudLimits limits;
  private final List<String> calls = new ArrayList<>();
  private final List<String> writes = new ArrayList<>();
  private final Map<String, String> refused = new HashMap<>();
  private final Map<String, String> refusedOnce = new HashMap<>();
  private final Map<String, CountDownLatch> meetings = new ConcurrentHashMap<>();
  private final Lock queue = new ReentrantLock(true);
  private int writesLeft = Integer.MAX_VALUE;
  private Runnable atCutOff = () -> {};

  private FaultyCloud(Moto moto, long seed, Set<Fault> faults) throws IOException {
    this.moto = moto;
    this.faults = faults;
    this.random = new Random(seed);
    this.pages = new CloudPages(random);
    this.lateness = new CloudLateness(random, faults.contains(Fault.LATENESS));
    this.limits = new CloudLimits(call -> call.sendTo(moto.endpoint()));
    // Otherwise each answer's body waits for the acknowledgement of its head.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  public static FaultyCloud before(Moto moto, long seed, Fault... faults) {
    try {
      return new FaultyCloud(moto, seed, Set.of(faults));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link Moto#environment}, through this proxy. */
  public Map<String, String> environment() {
    return moto.environment(URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
  }

  /** All that were asked for, such as {@code ec2:DescribeVpcs}. */
  public synchronized List<String> calls() {
    return List.copyOf(calls);
  }

  /** Those that reached moto and may have changed something. */
  public synchronized List<String> writes() {
    return List.copyOf(writes);
  }

  /**
   * As if the caller were killed: that many more writes take effect, the last one's answer is lost,
   * and nothing more gets through. With late visibility, what the last one made stays unknown until
   * its like is ordered again.
   */
  public synchronized void cutOffAfter(int moreWrites) {
    cutOffAfter(moreWrites, () -> {});
  }

  /**
   * As {@link #cutOffAfter(int)}, with something to do while the caller waits for the lost answer.
   */
  public synchronized void cutOffAfter(int moreWrites, Runnable meanwhile) {
    writesLeft = moreWrites;
    atCutOff = meanwhile;
  }

  /** Holds the first call of each of these names until all have come, or refuses it in the end. */
  public void requireTogether(String... names) {
    CountDownLatch all = new CountDownLatch(names.length);
    Stream.of(names).forEach(name -> meetings.put(name, all));
  }

  /** Ends a cut-off and all refusals. */
  public synchronized void restore() {
    writesLeft = Integer.MAX_VALUE;
    refused.clear();
  }

  /** Answers each call such as {@code ec2:CreateVpc} with an error of this code. */
  public synchronized void refuse(String call, String code) {
    refused.put(call, code);
  }

  /** As {@link #refuse}, for the next such call only. */
  public synchronized void refuseOnce(String call, String code) {
    refusedOnce.put(call, code);
  }

  /** Lets enough time pass for all to be visible. */
  public synchronized void settle() {
    lateness.settle();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      CloudCall call = CloudCall.of(exchange);
      (meets(call)
              ? answer(call)
              : CloudAnswer.error(call, 400, "Alone", "The others did not come."))
          .sendBy(exchange);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean meets(CloudCall call) throws InterruptedException {
    CountDownLatch all = meetings.remove(call.name());
    if (all == null) {
      return true;
    }
    all.countDown();
    return all.await(90, TimeUnit.SECONDS);
  }

  /**
   * One at a time, since moto's own state has no locks. S3 does not queue, so that no lock runs
   * out.
   */
  private CloudAnswer answer(CloudCall call) {
    boolean queues = !call.service().equals("s3");
    if (queues) {
      queue.lock();
    }
    try {
      return answerNow(call);
    } finally {
      if (queues) {
        queue.unlock();
      }
    }
  }

  private synchronized CloudAnswer answerNow(CloudCall call) {
    calls.add(call.name());
    if (writesLeft == 0) {
      return cutOff(call);
    }
    String code = refused.getOrDefault(call.name(), refusedOnce.remove(call.name()));
    if (code != null) {
      return CloudAnswer.error(call, 403, code, "The test refuses this.");
    }
    if (faults.contains(Fault.THROTTLING) && random.nextInt(THROTTLED_ONE_IN) == 0) {
      return CloudAnswer.throttled(call);
    }
    return lateness
        .refusal(call)
        .or(() -> limits.refusal(call))
        .or(() -> pages.next(call))
        .orElseGet(() -> call.isWrite() ? write(call) : read(call));
  }

  private CloudAnswer read(CloudCall call) {
    boolean paging = faults.contains(Fault.PAGING);
    CloudAnswer answer =
        lateness.hiding((paging ? pages.shortened(call) : call).sendTo(moto.endpoint()));
    return paging ? pages.first(call, answer) : answer;
  }

  private CloudAnswer write(CloudCall call) {
    writes.add(call.name());
    CloudAnswer answer = limits.once(call);
    boolean lost = --writesLeft == 0;
    lateness.note(call, answer, lost);
    if (!lost) {
      return answer;
    }
    atCutOff.run();
    return cutOff(call);
  }

  private static CloudAnswer cutOff(CloudCall call) {
    return CloudAnswer.error(call, 400, CUT_OFF, "The test has cut the line.");
  }
}
