"""The former names of classes that were only renamed."""

from storage.features.admin.disk_use import SqlDiskUse

SqlHoldings = SqlDiskUse
