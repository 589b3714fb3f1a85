FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/savecheck
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/savecheck
