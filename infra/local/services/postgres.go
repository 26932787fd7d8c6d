package services

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/jackc/pgx/v5"
)

// postgresOptions lets it cache a quarter of the memory, as RDS does. It takes that only as the data grows.
func postgresOptions() []string {
	const megabyte = 1 << 20
	memory, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	cache := min(max(memory/4/megabyte, 256), 8192)
	return []string{
		"listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=200", "timezone=UTC",
		fmt.Sprintf("shared_buffers=%dMB", cache), "wal_buffers=64MB", "random_page_cost=1.1", "jit=off",
		// After a checkpoint each page is logged whole, so the log must outlast a round of all of them.
		fmt.Sprintf("max_wal_size=%dMB", max(cache, 2048)),
	}
}

func (s *Services) startPostgres(ctx context.Context) error {
	initdb, err := findProgram("initdb", "LOWTIDE_POSTGRES_URL", "/usr/lib/postgresql/*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin")
	if err != nil {
		return err
	}
	// The server is beside the real initdb, which the one on the PATH may be a link to.
	if initdb, err = filepath.EvalSymlinks(initdb); err != nil {
		return err
	}
	listen, err := s.endpoint("postgres")
	if err != nil {
		return err
	}
	folder := filepath.Join(s.Data, "postgres")
	attributes, err := postgresUser(s.Data)
	if err != nil {
		return err
	}
	if _, err := os.Stat(folder); os.IsNotExist(err) {
		if err := createCluster(ctx, initdb, folder, listen.password, attributes); err != nil {
			return err
		}
	}
	args := []string{"-D", folder, "-p", strconv.Itoa(listen.port)}
	for _, option := range postgresOptions() {
		args = append(args, "-c", option)
	}
	url := fmt.Sprintf("postgres://lowtide:%s@%s/postgres?sslmode=disable", listen.password, listen.address())
	s.Settings.PostgresURL = url
	return s.run(ctx, listen, program{
		name: "PostgreSQL", path: filepath.Join(filepath.Dir(initdb), "postgres"), args: args,
		attributes: attributes, stop: syscall.SIGINT, orphaned: syscall.SIGQUIT,
		ping: func(ctx context.Context) error {
			conn, err := pgx.Connect(ctx, url+"&connect_timeout=2")
			if err != nil {
				return err
			}
			return conn.Close(ctx)
		},
	})
}

// createCluster works beside the folder and then renames, so that a kill leaves no half-made one.
func createCluster(ctx context.Context, initdb, folder, password string, attributes syscall.SysProcAttr) error {
	scratch, err := os.MkdirTemp(filepath.Dir(folder), "postgres-new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	cluster, passwordFile := filepath.Join(scratch, "cluster"), filepath.Join(scratch, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if owner := attributes.Credential; owner != nil {
		for _, path := range []string{scratch, passwordFile} {
			if err := os.Chown(path, int(owner.Uid), int(owner.Gid)); err != nil {
				return err
			}
		}
	}
	command := exec.CommandContext(ctx, initdb, "-D", cluster, "--username=lowtide", "--pwfile="+passwordFile,
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C")
	command.Dir, command.SysProcAttr = "/", &attributes
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return os.Rename(cluster, folder)
}

// postgresUser is the present one, unless that is root, as whom PostgreSQL refuses to run.
func postgresUser(data string) (attributes syscall.SysProcAttr, err error) {
	if os.Geteuid() != 0 {
		return attributes, nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return attributes, fmt.Errorf("PostgreSQL cannot run as root: %w", err)
		}
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	if !othersCanReach(data) {
		allowPassage(&attributes)
	}
	return attributes, nil
}

func othersCanReach(folder string) bool {
	folder, err := filepath.EvalSymlinks(folder)
	for ; err == nil && folder != "/"; folder = filepath.Dir(folder) {
		if info, err := os.Stat(folder); err != nil || info.Mode()&0o001 == 0 {
			return false
		}
	}
	return err == nil
}
