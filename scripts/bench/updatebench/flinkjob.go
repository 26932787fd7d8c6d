package updatebench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// flinkFolder holds the job's source, from the checkout's root.
const flinkFolder = "scripts/bench/flink"

// flinkJob is one JVM for all rounds, so that it stays warm. It is stopped while it is not its turn.
type flinkJob struct {
	process *exec.Cmd
	// stored has a line for each flush, with the number of updates since the last.
	stored *bufio.Scanner
	log    string
}

func (w *workload) startFlink(ctx context.Context) (*flinkJob, error) {
	build := exec.CommandContext(ctx, "mvn", "--batch-mode", "--quiet", "--file", flinkFolder, "compile", "dependency:copy-dependencies")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("build the Flink job, which needs Java 17 and Maven: %w\n%s", err, output)
	}
	job := &flinkJob{log: filepath.Join(w.Data, "flink.log")}
	log, err := os.Create(job.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	job.process = exec.CommandContext(ctx, "java", "-Xms3g", "-Xmx3g", "-XX:+UseParallelGC", "--add-opens=java.base/java.util=ALL-UNNAMED",
		"-cp", flinkFolder+"/target/classes:"+flinkFolder+"/target/dependency/*", "lowtide.baseline.PriceJob",
		w.Settings.KafkaBrokers[0], w.jdbcURL(), w.Settings.ClickHouseURL, filepath.Join(w.Data, "checkpoints"), strconv.Itoa(runtime.NumCPU()+1))
	job.process.Stderr = log
	output, err := job.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	job.stored = bufio.NewScanner(output)
	return job, job.process.Start()
}

// jdbcURL steers the planner to the index, as the pipeline does.
func (w *workload) jdbcURL() string {
	c := w.SQL.Config().ConnConfig
	return fmt.Sprintf("jdbc:postgresql://%s:%d/%s?user=%s&password=%s&sslmode=disable&options=%s", c.Host, c.Port, c.Database, c.User, c.Password,
		url.QueryEscape("-c enable_seqscan=off -c enable_hashjoin=off -c enable_mergejoin=off -c enable_memoize=off"))
}

// drain lets the job run until it has stored that many more updates.
func (j *flinkJob) drain(updates int) (time.Duration, error) {
	started := time.Now()
	if err := j.process.Process.Signal(syscall.SIGCONT); err != nil {
		return 0, err
	}
	for updates > 0 {
		if !j.stored.Scan() {
			log, err := os.ReadFile(j.log)
			return 0, errors.Join(err, fmt.Errorf("the Flink job ended:\n%s", log))
		}
		stored, _ := strconv.Atoi(j.stored.Text())
		updates -= stored
	}
	return time.Since(started), j.process.Process.Signal(syscall.SIGSTOP)
}

func (j *flinkJob) kill() {
	_ = j.process.Process.Kill()
	_ = j.process.Wait()
}
