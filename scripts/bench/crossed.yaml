slice_by: [route, region, [route, region]]
