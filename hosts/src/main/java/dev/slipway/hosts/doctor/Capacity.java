package dev.slipway.hosts.doctor;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import java.util.List;
import java.util.Optional;

/** Hosts that have run out of disk, inodes or memory, or nearly so. */
final class Capacity implements Rule {
  private static final long FULL_BYTES = 64L << 20;
  private static final long FULL_INODES = 100;

  /** A large disk with little left in proportion may still have room for long. */
  private static final long LOW_BYTES = 2L << 30;

  private static final long LOW_MEMORY = 100L << 20;

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Machine.eachRead(
        cluster,
        (machine, reading) -> {
          reading.disks().forEach(disk -> ofDisk(machine, disk).ifPresent(notes::cause));
          Reading.Memory memory = reading.memory();
          if (memory.total() > 0 && memory.available() < LOW_MEMORY) {
            notes.cause(
                Cause.of(
                        "memory-low",
                        machine.ref(),
                        "Host %s has only %s of its %s MiB of memory available, so the kernel may kill programs."
                            .formatted(
                                machine.name(), memory.available() >> 20, memory.total() >> 20),
                        "Find the largest with `ps -eo rss,comm --sort -rss | head` and limit them, or add memory.")
                    .warning()
                    .always()
                    .passing());
          }
        });
  }

  private static Optional<Cause> ofDisk(Machine machine, Reading.Disk disk) {
    // Some file systems have no fixed number of inodes, and say 0.
    boolean fewInodes = disk.freeInodes() < disk.inodes() / 20;
    boolean littleRoom = disk.freeBytes() < Math.min(LOW_BYTES, disk.bytes() / 10);
    if (!fewInodes && !littleRoom) {
      return Optional.empty();
    }
    boolean noRoom = littleRoom && disk.freeBytes() < FULL_BYTES;
    boolean noInodes = fewInodes && disk.freeInodes() < FULL_INODES;
    boolean full = noRoom || noInodes;
    boolean ofInodes = noInodes || !littleRoom;
    Cause cause =
        Cause.of(
                full ? "disk-full" : "disk-low",
                machine.ref(),
                "The disk of %s that holds %s is %s: %s are free."
                    .formatted(
                        machine.name(),
                        Prose.list(disk.folders()),
                        full ? "full" : "nearly full",
                        ofInodes
                            ? "%s of %s inodes".formatted(disk.freeInodes(), disk.inodes())
                            : "%s of %s MiB".formatted(disk.freeBytes() >> 20, disk.bytes() >> 20)),
                "On %s, find what fills it with `du -x %s -d 3 %s | sort -h | tail`, and remove that or enlarge the disk."
                    .formatted(
                        machine.name(),
                        ofInodes ? "--inodes" : "-h",
                        Prose.shell(disk.folders().getFirst())))
            .about(disk.folders().getFirst())
            .always()
            .passing();
    return Optional.of(
        full
            ? cause.explains(List.of(machine.ref(), Ref.of(Kinds.NODE, machine.name())))
            : cause.warning());
  }
}
