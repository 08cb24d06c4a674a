package dev.slipway.hosts.doctor;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code examine.sh} has found.
 *
 * @param slipway whether Slipway set the host up
 * @param programs its systemd units, and then its static pods
 * @param etcd null if it is no member, or there was no way to ask
 */
public record Reading(
    boolean slipway,
    Clock clock,
    List<Program> programs,
    List<Certificate> certificates,
    List<Disk> disks,
    Memory memory,
    @Nullable Member etcd) {
  /** How a program stands. */
  public enum State {
    RUNNING,
    /** Starting or stopping; for a static pod, not started yet. */
    CHANGING,
    /** It has ended by itself. */
    ENDED,
    STOPPED,
    MASKED,
    ABSENT
  }

  /**
   * A systemd unit or a static pod.
   *
   * @param disabled whether it would not start at boot
   */
  public record Program(
      String name, boolean unit, State state, boolean disabled, List<String> lastWords) {
    boolean running() {
      return state == State.RUNNING;
    }
  }

  /** Bounds on how far the host's clock is ahead of the operator's, in milliseconds. */
  public record Clock(long atLeast, long atMost) {}

  /** The times are ISO text. */
  public record Certificate(String file, String from, String until) {}

  /** A file system, with the folders of interest that lie on it. */
  public record Disk(
      List<String> folders, long bytes, long freeBytes, long inodes, long freeInodes) {}

  /** In bytes. */
  public record Memory(long total, long available, long swap) {}

  /**
   * What the host's etcd member says.
   *
   * @param complaint its reason for not being healthy, or why it could not be asked
   * @param members the names of all that it knows; empty if unknown
   */
  public record Member(
      boolean healthy,
      String complaint,
      List<String> alarms,
      long databaseBytes,
      List<String> members) {}

  /** The unit or static pod of this name, unless the host has neither. */
  Optional<Program> program(String name) {
    return programs.stream()
        .filter(it -> it.name().equals(name) && it.state() != State.ABSENT)
        .findFirst();
  }

  boolean runs(String name) {
    return program(name).filter(Program::running).isPresent();
  }
}
