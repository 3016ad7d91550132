<?xml version="1.0" encoding="UTF-8"?>
<!-- Hides Hadoop's file of this name. Spark sends all its settings with every task, and these tests use none of them. -->
<configuration/>
