package main

import (
	"bufio"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// measureStartup returns the median milliseconds from running the real command on an empty folder to its first answer.
func measureStartup(dir string) float64 {
	binary := build(dir, "..", "./cmd/handfast")
	var millis []float64
	for i := range 11 {
		cmd := exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--data", filepath.Join(dir, strconv.Itoa(i)))
		stdout, began := must(cmd.StdoutPipe()), time.Now()
		check(cmd.Start())
		url := regexp.MustCompile(`http://\S+`).FindString(must(bufio.NewReader(stdout).ReadString('\n')))
		call(http.MethodGet, url+"/readyz", "", nil, "")
		millis = append(millis, time.Since(began).Seconds()*1000)
		check(cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
	}
	return round(percentile(millis, 0.5))
}
