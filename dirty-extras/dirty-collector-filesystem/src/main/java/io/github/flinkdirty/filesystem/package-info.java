/**
 * Keeps dirty records as JSON Lines in a folder of any file system, and reads them back.
 *
 * <h2>Paths</h2>
 *
 * <ul>
 *   <li>{@code /var/dirty}, {@code file:/var/dirty}, {@code file:///var/dirty/}: A local folder,
 *       whatever {@code fs.default-scheme} says. After {@code file:}, a space may also be {@code
 *       %20}.
 *   <li>{@code out/dirty}: Relative to the working directory of each process.
 *   <li>{@code s3://bucket/dirty}, {@code hdfs:///dirty}: On Flink's file system for that scheme,
 *       with the cluster's plug-ins and credentials.
 *   <li>{@code file://var/dirty}, {@code file:dirty}, {@code ~/dirty}, {@code
 *       s3://key:secret@bucket}: Refused.
 * </ul>
 *
 * <p>Local files get the permissions of the process's umask. They hold records, so restrict the
 * folder, or mask them.
 *
 * <h2>Other readers</h2>
 *
 * <p>Any other reader sees the entries as they were collected:
 *
 * <ul>
 *   <li>An id can show twice, for a moment while a job writes, and after a crash until the next
 *       purge. A listed file can be gone when it is opened; then run the query again. Flink's
 *       {@code source.monitor-interval} would read a growing file once for each batch.
 *   <li>A record that a restart has collected again shows under two ids, and nothing shows as
 *       repaired, replayed or discarded. For each record once, with its status, read the output of
 *       {@code dirty-cli export}.
 *   <li>In each file, only the first line with a {@code fingerprint} has the {@code trace}.
 *   <li>If {@code payloadEncoding} is {@code base64}, the payload was not UTF-8. In a message, half
 *       of a surrogate pair is {@code ?}.
 * </ul>
 *
 * <h2>Writing</h2>
 *
 * <p>An object store can neither append nor replace, so no file ever changes, and no write takes a
 * lock. A file is written into {@code .tmp} and then renamed, so a crash leaves no half line. On a
 * disk, the file and its folder are forced; elsewhere it is as durable as the files of a
 * checkpoint.
 *
 * <p>Each batch writes its writer's open segment again under a new name, and then deletes the old
 * one. Of the files with the same {@code WRITER} and {@code FIRST}, the one with the highest {@code
 * LAST} counts, and then the one with the highest {@code N}. A batch is split at 4 MB.
 *
 * <p>The marks of an entry add up in any order. It is discarded if any says so. It is replayed if a
 * mark says so with the highest {@code failedReplays} that it has. Otherwise it is open. Of its
 * repairs, the one with the latest {@code time} counts.
 *
 * <h2>Purge</h2>
 *
 * <p>{@code purge} deletes or rewrites segments beside running jobs, and their marks. It also
 * removes outdated versions of segments, abandoned temporary files, and the records of writers that
 * are no longer needed. It waits up to 10 seconds for a write that is under way. An entry that a
 * replay reopens while its segment is being rewritten is deleted all the same.
 *
 * <p>Run one purge at a time: two at once lose nothing, but one can bring back what the other has
 * deleted. Do not expire files with a bucket's lifecycle rule, as entries show twice without their
 * writers' records, and are open again without their marks.
 *
 * <h2>Limits</h2>
 *
 * <ul>
 *   <li>Every command lists the whole folder twice and reads the record of every writer, of which
 *       each start of a subtask makes one. On an object store that is one request each, so purge on
 *       a schedule.
 *   <li>A filter on time, job or operator opens only the files that it selects. Any other filter
 *       reads all of them.
 *   <li>A replay lists the marks for each hundred records that it sends, so on an object store it
 *       is bound by the time of a listing.
 *   <li>A reader holds the repairs of one segment at a time, so many large repairs of small entries
 *       need a larger heap.
 *   <li>A file that was damaged from outside stops a command, which names it and the line. Mend it,
 *       or move it away.
 *   <li>The tests run on a local disk, and on MinIO through {@code flink-s3-fs-hadoop} 1.20.1 under
 *       Flink 2.2. Amazon S3, the Presto plug-in, HDFS, NFS, other clouds and Windows were not run.
 *       Another file system must list a file as soon as it is written, and rename a file whole.
 * </ul>
 */
@NullMarked
package io.github.flinkdirty.filesystem;

import org.jspecify.annotations.NullMarked;
